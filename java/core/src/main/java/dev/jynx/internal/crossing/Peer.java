package dev.jynx.internal.crossing;

/**
 * What the core says of a Python object that it hands to Java.
 *
 * @param index its entry
 * @param subclass whether its type derives from the entry's
 * @param fields the address of its mirrored bytes, if its entry is partly mirrored
 */
public record Peer(Namespace namespace, long handle, int index, boolean subclass, long fields) {}
