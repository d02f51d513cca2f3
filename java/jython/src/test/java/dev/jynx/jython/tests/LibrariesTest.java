package dev.jynx.jython.tests;

import org.junit.jupiter.api.Test;

/** Real libraries give a Jython script what they give the same script on CPython. */
class LibrariesTest extends JythonTestBase {
  /** Jython has modules of these names, or keeps the names free. */
  private static String standard(String modules) {
    return "try:\n  from cpython import %s\nexcept ImportError:\n  import %s\n"
        .formatted(modules, modules);
  }

  @Test
  void numpySlicesBroadcastsSolvesAndDraws() throws Exception {
    assertPrintsAsCPythonDoes(
        """
        import numpy as np
        a = np.arange(24).reshape(2, 3, 4)
        print(a[1, ::2, -1], a[..., 0], a[:, None, 1:2].shape, a[a % 7 == 0], a[[0, 1], [2, 0]])
        a[0, :, 1:3] = [[1, 2]]
        a[1:] *= 2
        print(a, a[0][1:], a[-1:][:-1].shape, a.sum() / 8, a.sum(axis=(0, 1)).tolist())
        print(np.arange(3)[:, np.newaxis] * np.array([1.5, 2.5]) + 1, [1, 2] * np.arange(2))
        print([1, 2] + np.arange(2), np.zeros(2, dtype=float).dtype, np.ones(1, int).dtype)
        m = np.array([[3, 1], [1, 2]], dtype=np.float32)
        print(np.linalg.solve(m, [9, 8]), np.linalg.inv(m), '%.3f' % np.linalg.det(m))
        values, vectors = np.linalg.eigh(m)
        print(repr(values), vectors.shape, np.linalg.svd(m).S)
        rng = np.random.default_rng(seed=42)
        print(rng.normal(size=(2, 2)), rng.integers(0, 100, 5), '%.9f' % rng.random())
        cards = list(range(8))
        rng.shuffle(cards)
        print(cards, np.vectorize(lambda x: x * 2 + 1)(np.arange(3)))
        print(np.apply_along_axis(lambda row: row.max() - row[0], 1, m), np.array(5).shape)
        """);
  }

  @Test
  void pandasReadsGroupsAndAppliesALambda() throws Exception {
    assertPrintsAsCPythonDoes(
        standard("io")
            + """
            import pandas as pd
            from collections import OrderedDict
            text = 'city,units,price\\nOslo,3,1.5\\nLima,4,2.25\\nOslo,5,\\n'
            df = pd.read_csv(io.StringIO(text), dtype={'price': float})
            print(df.groupby('city')['units'].sum())
            df['total'] = df.apply(lambda row: row['units'] * row.price, axis=1)
            print(df, df['city'].apply(lambda city: city.upper()).tolist())
            def spread(group):
                return group.max() - group.min()
            print(df.groupby('city').units.agg([spread, 'mean', lambda g: len(g)]))
            print(df.loc[(df.units > 3) & ~df.price.isna(), ['city']], df.shape)
            for row in df.itertuples(index=False):
                city, units = row[:2]
                print(city, units, row.units)
            print(pd.DataFrame(OrderedDict([('z', [1]), ('a', [2]), ('m', [3])])))
            print(pd.Timestamp('2024-02-29') + pd.Timedelta(days=1), df.assign(n=lambda d: d.units / 2).n.sum())
            """);
  }

  @Test
  void scipyMinimisesAndFitsJythonFunctions() throws Exception {
    assertPrintsAsCPythonDoes(
        """
        from scipy import optimize
        def rosenbrock(p, a):
            return (a - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2
        result = optimize.minimize(rosenbrock, [0.0, 0.0], args=(2,), method='Nelder-Mead')
        print(result.x, result['nfev'], result.success, isinstance(result, dict))
        print(optimize.minimize(lambda p: ((p - 3) ** 2).sum(), [0, 1]).x.round(4))
        def line(x, slope, offset=0.0):
            return slope * x + offset
        print(optimize.curve_fit(line, [0, 1, 2, 3], [1.1, 2.9, 5.1, 6.9])[0].round(4))
        """);
  }

  @Test
  void ctypesSortsThroughACallback() throws Exception {
    assertPrintsAsCPythonDoes(
        standard("ctypes")
            + """
            numbers = (ctypes.c_int * 5)(5, 1, 7, 33, -9)
            pointer = ctypes.POINTER(ctypes.c_int)
            calls = []
            @ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)
            def compare(a, b):
                calls.append((a[0], b[0]))
                return a[0] - b[0]
            libc = ctypes.CDLL(None)
            libc.qsort.restype = None
            libc.qsort(numbers, len(numbers), ctypes.sizeof(ctypes.c_int), compare)
            print(list(numbers), calls)
            """);
  }

  @Test
  void sqliteRunsTransactionsAndCallsFunctionsAndClasses() throws Exception {
    assertPrintsAsCPythonDoes(
        standard("sqlite3")
            + """
            db = sqlite3.connect(':memory:')
            db.execute('create table t (name text primary key, n integer)')
            with db:
                db.executemany('insert into t values (?, ?)', (('k%d' % i, i) for i in range(1, 5)))
            try:
                with db:
                    db.execute('insert into t values (:name, :n)', {'name': 'new', 'n': 9})
                    db.execute('insert into t values (?, ?)', ['k1', 0])
            except sqlite3.IntegrityError as error:
                print(error, isinstance(error, sqlite3.Error))
            class Product:
                def __init__(self):
                    self.value = 1
                def step(self, n):
                    self.value *= n
                def finalize(self):
                    return self.value
            db.create_aggregate('product', 1, Product)
            db.create_function('shout', 1, lambda text: text.upper())
            print(db.execute('select shout(name), n from t order by n').fetchall())
            print(db.execute('select product(n) from t').fetchone())
            """);
  }

  @Test
  void cCodeReadsAndWritesJythonsObjectsByMacro() throws Exception {
    assertPrintsAsCPythonDoes(
        """
        import sys
        try:
            from cpython import sys, os
        except ImportError:
            import os
        sys.path.append(os.environ['JYNX_FIXTURES'])
        import macro_access as c, method_access
        items = [1, 2.5, 'three']
        print(c.size(items), c.size((1, 2)), c.tuple_item((1, 'b'), 1), c.list_item(items, 1))
        print(c.set_list_item(items, 0, 10), items, c.set_counts({1, 2, 3}))
        class Thing(object):
            def method(self):
                pass
        thing = Thing()
        function, receiver = method_access.method_parts(thing.method)
        print(function is Thing.__dict__['method'], receiver is thing)
        scaled = c.ScaledTuple((1, 2, 3), 10)
        print(isinstance(scaled, tuple), scaled[1], list(scaled), scaled.factor)
        counting = c.CountingDict()
        counting['KEY'] = 1
        print(isinstance(counting, dict), counting['Key'], counting.reads, counting.writes)
        """);
  }
}
