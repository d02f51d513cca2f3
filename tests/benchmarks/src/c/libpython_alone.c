// Python on its shared library and nothing else. The python executable is no baseline for an
// embedded interpreter: it may be linked statically, which alone makes it faster.
//
// Usage: libpython_alone PYTHON_EXECUTABLE ARGUMENT...

int Py_BytesMain(int argc, char **argv);

// Python finds its environment from the first argument that it sees.
int main(int argc, char **argv) { return Py_BytesMain(argc - 1, argv + 1); }
