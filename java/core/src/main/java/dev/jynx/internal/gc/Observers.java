package dev.jynx.internal.gc;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.internal.Log;
import dev.jynx.internal.watch.Flight;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Notices the flight recorder and JMX once something else has started them. Starting either would
 * take longer than starting Python.
 */
public final class Observers {
  private static final long JMX_LOOK_NANOS = 1_000_000_000;

  private static volatile long nextJmxLook = System.nanoTime() + JMX_LOOK_NANOS;

  /** The interpreters that have a thread looking. */
  private static int lookers;

  /** Takes the MXBean out of the server, which would keep Jynx loaded. */
  private static @Nullable Runnable unregister;

  private Observers() {}

  public static synchronized void join() {
    lookers++;
  }

  public static synchronized void leave() {
    Runnable action = unregister;
    if (--lookers == 0
        && action != null
        && Observers.class.getClassLoader() != ClassLoader.getSystemClassLoader()) {
      unregister = null;
      action.run();
    }
  }

  /** Called often, by a thread of each interpreter that has {@link #join}ed. */
  public static void look(long now) {
    Flight.look();
    if (now - nextJmxLook >= 0) {
      nextJmxLook = now + JMX_LOOK_NANOS;
      lookForServer();
    }
  }

  private static synchronized void lookForServer() {
    if (unregister == null
        && lookers > 0
        && ModuleLayer.boot().findModule("java.management").isPresent()) {
      unregister = Jmx.register();
    }
  }

  private static final class Jmx {
    private static final String NAME = "dev.jynx:type=Python";

    /** Null while there is no server. */
    static @Nullable Runnable register() {
      if (MBeanServerFactory.findMBeanServer(null).isEmpty()) {
        return null;
      }
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      try {
        ObjectName name = new ObjectName(NAME);
        // Each application in a server has a copy of Jynx.
        for (int copy = 2; server.isRegistered(name); copy++) {
          name = new ObjectName(NAME + ",copy=" + copy);
        }
        ObjectName taken = server.registerMBean(API.newMonitor(), name).getObjectName();
        return () -> unregister(server, taken);
      } catch (InstanceAlreadyExistsException lostARace) {
        return null;
      } catch (JMException e) {
        Log.warn("Jynx's MXBean could not be registered.", e);
        return () -> {};
      }
    }

    private static void unregister(MBeanServer server, ObjectName name) {
      try {
        server.unregisterMBean(name);
      } catch (JMException goneAlready) {
        // A container may have cleared its server.
      }
    }
  }
}
