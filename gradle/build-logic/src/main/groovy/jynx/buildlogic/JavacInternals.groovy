package jynx.buildlogic

/** Error Prone and google-java-format both reach into packages that javac does not export. */
final class JavacInternals {
    static final List<String> JVM_ARGUMENTS =
            ['api', 'code', 'comp', 'file', 'main', 'model', 'parser', 'processing', 'tree', 'util']
                    .collect { "--add-opens=jdk.compiler/com.sun.tools.javac.$it=ALL-UNNAMED".toString() } +
                    // They run for seconds, which is too short for the optimising compiler to pay.
                    ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC']
}
