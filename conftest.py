pytest_plugins = ["pytester"]
collect_ignore = ["example_suites"]
