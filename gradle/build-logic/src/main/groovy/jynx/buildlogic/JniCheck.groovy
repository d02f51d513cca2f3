package jynx.buildlogic

import org.gradle.api.GradleException
import org.gradle.api.tasks.testing.Test

/**
 * Runs tests under -Xcheck:jni and fails them on any of its warnings.
 *
 * The JVM prints those straight to its standard output, past System.out and so past Gradle's test
 * listeners. It is therefore told to copy all that it prints to a log, which is read afterwards.
 */
final class JniCheck {
    /** How each message starts: misuse of a function, leaked references, a replaced signal handler. */
    private static final String WARNING = /(?i)^(warning|fatal error)\b/

    /** Arrow's own JNI library draws these as it loads. */
    private static final String ARROWS =
            'bad class descriptor &quot;L(java/lang/(Object|RuntimeException);|org/apache/arrow/c/)'

    static void enforce(Test test) {
        File logs = new File(test.temporaryDir, 'vm-output')
        test.jvmArgs '-Xcheck:jni', '-XX:+UnlockDiagnosticVMOptions', '-XX:+LogVMOutput',
                "-XX:LogFile=$logs/%p.log"
        test.doFirst {
            logs.deleteDir()
            logs.mkdirs()
        }
        test.doLast { JniCheck.failOnWarnings(logs) }
    }

    static void failOnWarnings(File logs) {
        File[] files = logs.listFiles()
        if (!files) {
            throw new GradleException("The test JVM left no log in $logs, so -Xcheck:jni went unread.")
        }
        def warnings = files.collectMany { it.readLines() }.findAll { it =~ WARNING && !(it =~ ARROWS) }.toSet()
        if (warnings) {
            throw new GradleException(
                    "-Xcheck:jni complained (stack traces are in $logs):\n${warnings.join('\n')}")
        }
    }
}
