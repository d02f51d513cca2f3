/** A web service with a model in one pool of workers, and its users' scripts in another. */
@NullMarked
package dev.jynx.service;

import org.jspecify.annotations.NullMarked;
