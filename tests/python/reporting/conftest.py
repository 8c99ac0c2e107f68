from sample_runs import real_run, run_with  # noqa: F401
