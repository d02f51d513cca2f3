package dev.jynx.buildsupport;

import java.io.Serializable;

/**
 * The Python that an environment is made from.
 *
 * @param executable the installation's own, even if a virtual environment's was named
 * @param abi what compiled packages must match, such as {@code 3.12} or {@code 3.14t}
 * @param platform what else they must match, such as {@code linux-x86_64}
 * @param build its {@code sys.version}, so that an upgrade is noticed
 * @param hasLibrary whether it has the shared libpython that the JVM can load
 * @param hasPip whether it can put pip in a virtual environment
 */
public record Interpreter(
    String executable,
    String abi,
    String platform,
    String build,
    boolean hasLibrary,
    boolean hasPip)
    implements Serializable {}
