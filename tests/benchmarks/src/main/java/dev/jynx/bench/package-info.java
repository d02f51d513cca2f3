/**
 * Measures the cost of crossing between Java and Python, for Jynx and for other bridges.
 *
 * <p>{@link dev.jynx.bench.Main} starts one {@link dev.jynx.bench.Measurement} process for each row
 * and bridge, so that no bridge's crash, JIT profile or libraries touch another's figure. The rows
 * are in {@link dev.jynx.bench.JavaCallsPython}, {@link dev.jynx.bench.InputMeasurement} and {@link
 * dev.jynx.bench.PythonLoop}. Each checks its answer before it is timed.
 */
package dev.jynx.bench;
