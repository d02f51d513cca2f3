package dev.jynx.jython.tests;

import org.junit.jupiter.api.Test;

/** CPython's collections that contain themselves. */
class SelfHoldingTest extends JythonTestBase {
  private static final String SAMPLES =
      """
      m = py3('''
      import collections
      def make():
          items = [1]; items.append(items)
          table = {}; table['me'] = table
          both = [{}]; both[0]['up'] = both
          ordered = collections.OrderedDict(); ordered['me'] = [ordered]
          queue = collections.deque(); queue.append(queue)
          return items, table, both, ordered, queue
      row = ([],); row[0].append(row)
      ''')
      """;

  @Test
  void theyPrintAsInCPython() {
    run(
        SAMPLES
            + """
            for sample in m.make():
                assert repr(sample) == str(sample) == '%s' % (sample,) == cpython.builtins.repr(sample)
            row = ([],); row[0].append(row)
            assert repr(m.row) == repr(row)
            own = []
            theirs = cpython.builtins.list()
            own.append(theirs); theirs.append(own)
            assert '[...]' in repr(own)
            """);
  }

  @Test
  void theyEqualThemselvesAndComparingTwoEnds() {
    run(
        SAMPLES
            + """
            for sample, other in zip(m.make(), m.make()):
                assert sample == same(sample) and not sample != same(sample) and sample in [same(sample)]
                assert sample != [1, 2] and sample != {'me': 1}
                try:
                    assert sample == other
                except RuntimeError as error:
                    assert 'recursion' in str(error)
            assert m.row == m.row
            """);
  }

  @Test
  void jythonsLibrarySeesTheCycle() {
    run(
        SAMPLES
            + """
            import copy, json, pprint
            items, table = m.make()[:2]
            assert items[1] is items and table['me'] is table and id(items[1]) == id(items)
            twin = copy.deepcopy(items)
            assert twin[1] is twin is not items and 'Recursion' in pprint.pformat(table)
            assert 'Circular' in str(raises(ValueError, json.dumps, items))
            """);
  }
}
