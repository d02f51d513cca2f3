package dev.jynx.jython.tests;

import org.junit.jupiter.api.Test;

/** No write to one of Jython's collections is lost, whenever and wherever it is made. */
class KeptCollectionsTest extends JythonTestBase {
  @Test
  void aCollectionThatCPythonKeepsIsWrittenBackLater() {
    run(
        """
        from collections import OrderedDict, defaultdict, namedtuple
        m = py3('''
        class Keeper:
            def __init__(self, *kept): self.kept = kept
            def change(self, n):
                items, table, marks, groups, ordered, row = self.kept
                items.append(n); table[n] = 'x'; marks.add(n)
                groups['all'].append(n); ordered[-n] = n; row.cells.append(n)
        ''')
        for size in 0, 5000:
            items, table, marks = [None] * size, {}, set()
            groups, ordered, row = defaultdict(list), OrderedDict(), namedtuple('Row', 'cells')([])
            keeper = m.Keeper(items, table, marks, groups, ordered, row)
            keeper.change(1); keeper.change(2)
            assert items[size:] == row.cells == [1, 2] and table == {1: 'x', 2: 'x'} and marks == {1, 2}
            assert groups == {'all': [1, 2]} and ordered.items() == [(-1, 1), (-2, 2)]
        """);
  }

  @Test
  void cpythonsEditOfOneKeyAndAnotherThreadsPutsAllStand() {
    run(
        """
        import threading
        from collections import defaultdict
        count = py3('def count(table): table["count"] += 1').count
        for table in {'count': 0}, defaultdict(int, count=0):
            turn, lost = threading.Semaphore(0), []
            def put():
                for n in xrange(3000):
                    turn.acquire()
                    table[n] = n
                    if n >= 20 and table.pop(n - 20, None) is None: lost.append(n - 20)
            other = threading.Thread(target=put)
            other.daemon = True
            other.start()
            for _ in xrange(3000):
                turn.release()
                count(table)
            other.join()
            assert not lost and table.pop('count') == 3000, lost
            assert sorted(table) == range(2980, 3000), table
        """);
  }

  @Test
  void aPutThatIsMadeDuringTheCallMergesWithCPythonsEdit() {
    run(
        """
        import threading
        edit = py3('def edit(table, wait): table["a"] = 1; wait(); del table["b"]').edit
        table = {'a': 0, 'b': 0}
        def wait():
            other = threading.Thread(target=lambda: table.update(c=3))
            other.start(); other.join()
        edit(table, wait)
        assert table == {'a': 1, 'c': 3}, table
        """);
  }
}
