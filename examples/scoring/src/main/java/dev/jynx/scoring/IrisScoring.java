package dev.jynx.scoring;

import dev.jynx.PyCopy;
import dev.jynx.PyKeyword;
import dev.jynx.PyName;
import dev.jynx.Python;
import java.nio.file.Path;
import java.util.List;

/** Scores records with scikit-learn. Past the first lines of {@code main}, it is plain Java. */
public final class IrisScoring {
  private IrisScoring() {}

  record Flower(
      String id, double sepalLength, double sepalWidth, double petalLength, double petalWidth) {}

  enum Species {
    SETOSA,
    VERSICOLOR,
    VIRGINICA
  }

  record Prediction(String flowerId, Species species, double probability) {}

  interface Classifier {
    List<Prediction> scoreAll(@PyCopy List<Flower> flowers);
  }

  interface IrisModel {
    @PyName("Classifier")
    Classifier train(@PyKeyword("max_iterations") int maxIterations);
  }

  /** The argument is the directory that holds {@code iris_model.py}. */
  public static void main(String[] args) {
    try (Python py = Python.builder().path(Path.of(args[0])).start()) {
      Classifier classifier = py.importModule("iris_model").as(IrisModel.class).train(1000);
      List<Flower> flowers =
          List.of(
              new Flower("a", 5.1, 3.5, 1.4, 0.2),
              new Flower("b", 6.3, 2.5, 4.9, 1.5),
              new Flower("c", 7.7, 3.0, 6.1, 2.3));
      for (Prediction prediction : classifier.scoreAll(flowers)) {
        String confidence = prediction.probability() > 0.9 ? "surely" : "probably";
        System.out.println(
            prediction.flowerId() + " is " + confidence + " " + prediction.species());
      }
    }
  }
}
