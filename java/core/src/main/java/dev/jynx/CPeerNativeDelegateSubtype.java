package dev.jynx;

/**
 * Marks the peer of an instance of a subclass of {@code tuple} or {@code dict}. Its operations go
 * through the subclass's own slots, so overrides win, and it keeps its type and identity.
 */
public interface CPeerNativeDelegateSubtype {}
