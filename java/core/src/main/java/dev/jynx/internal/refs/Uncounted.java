package dev.jynx.internal.refs;

/**
 * One of Jynx's own tables. Python holds it without seeing its members, and it counts as no leak.
 */
public interface Uncounted {}
