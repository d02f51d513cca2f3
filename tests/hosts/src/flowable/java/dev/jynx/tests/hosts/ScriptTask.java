package dev.jynx.tests.hosts;

import dev.jynx.Python;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.flowable.bpmn.model.BpmnModel;
import org.flowable.bpmn.model.Process;
import org.flowable.bpmn.model.ReceiveTask;
import org.flowable.bpmn.model.SequenceFlow;
import org.flowable.bpmn.model.StartEvent;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.RuntimeService;
import org.flowable.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;

/** Runs a process with one script task three times, and prints each run's variables. */
public final class ScriptTask {
  private ScriptTask() {}

  /** A bean for scripts. */
  public static final class Prices {
    public int of(String item) {
      return item.length();
    }
  }

  /** Takes the script, and whether Flowable is to store what that assigns. */
  public static void main(String[] arguments) {
    var configuration = new StandaloneInMemProcessEngineConfiguration();
    configuration.setBeans(Map.of("prices", new Prices()));
    ProcessEngine engine = configuration.buildProcessEngine();
    BpmnModel model = model(arguments[0], Boolean.parseBoolean(arguments[1]));
    engine.getRepositoryService().createDeployment().addBpmnModel("order.bpmn", model).deploy();

    RuntimeService runtime = engine.getRuntimeService();
    for (int count = 1; count <= 3; count++) {
      Map<String, Object> given = Map.of("count", count, "items", new ArrayList<>(List.of("tea")));
      String id = runtime.startProcessInstanceByKey("order", given).getId();
      System.out.println(new TreeMap<>(runtime.getVariables(id)));
      // The next run has new bindings, and the script that was compiled for these.
      Python.collect();
    }
    engine.close();
  }

  private static BpmnModel model(String script, boolean storesVariables) {
    StartEvent start = new StartEvent();
    start.setId("start");
    var task = new org.flowable.bpmn.model.ScriptTask();
    task.setId("task");
    task.setScriptFormat("python3");
    task.setScript(script);
    task.setAutoStoreVariables(storesVariables);
    ReceiveTask wait = new ReceiveTask();
    wait.setId("wait");

    Process process = new Process();
    process.setId("order");
    List.of(start, task, wait, new SequenceFlow("start", "task"), new SequenceFlow("task", "wait"))
        .forEach(process::addFlowElement);
    BpmnModel model = new BpmnModel();
    model.addProcess(process);
    return model;
  }
}
