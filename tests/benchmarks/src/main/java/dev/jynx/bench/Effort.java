package dev.jynx.bench;

/** How long to measure each figure for. The figure is the median of the iterations. */
enum Effort {
  /** Shows that the rows work, and little more. */
  QUICK(2, 3, 100),
  /** For the two wide tables. */
  BRIEF(5, 3, 200),
  /** Keeps the main table within seven minutes on two cores. */
  NORMAL(4, 5, 300),
  LONG(5, 11, 1000);

  final int warmUps;
  final int iterations;
  final int iterationMillis;

  Effort(int warmUps, int iterations, int iterationMillis) {
    this.warmUps = warmUps;
    this.iterations = iterations;
    this.iterationMillis = iterationMillis;
  }

  Effort briefer() {
    return this == NORMAL ? BRIEF : this;
  }
}
