"""Two other ways to record a roll, served as Rollbook is: by one uvicorn worker."""

DATABASE_VARIABLE = "BENCHMARK_DATABASE"
CONNECTIONS = 16  # twice Rollbook's, so that neither baseline is starved
