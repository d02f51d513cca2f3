/**
 * Lets Jython scripts import the packages of CPython 3. Having this module on the class path is
 * enough. See {@link dev.jynx.jython.JynxJython} for a host that has started Jython already.
 */
@NullMarked
package dev.jynx.jython;

import org.jspecify.annotations.NullMarked;
