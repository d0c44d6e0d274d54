"""What [compare] computes, as a polars user would write it."""

import sys

import polars as pl
from scipy import stats

LIMIT, BASELINE, STATUS = 300, "tool00", pl.Enum(["ok", "memout", "timeout"])
time, base, status = pl.col("time"), pl.col("base"), pl.col("status")

records = (
    pl.scan_csv(sys.argv[1], schema_overrides={"status": STATUS})
    .filter(status.to_physical() == status.to_physical().min().over("tool", "benchmark"))
    .group_by("tool", "benchmark")
    .agg(status.first(), time.mean(), sd=time.std(), low=time.min(), high=time.max())
    .with_columns(time=pl.when(status == "ok").then(time))
    .with_columns(solvers=time.count().over("benchmark"))
    .collect()
)
best = records.group_by("benchmark").agg(time.min()).select(time.fill_null(2 * LIMIT).mean()).item()
tools = records.group_by("tool").agg(
    solved=time.count(),
    timeout=(status == "timeout").sum(),
    memout=(status == "memout").sum(),
    unique=time.filter(pl.col("solvers") == 1).count(),
    par2=time.fill_null(2 * LIMIT).mean(),
    time_common=time.filter(pl.col("solvers") == records["tool"].n_unique()).sum(),
)
baseline = records.filter(pl.col("tool") == BASELINE).select("benchmark", base=time)
logs, own, other = (base / time).log(), time.fill_null(float("inf")), base.fill_null(float("inf"))
pairs = (
    records.filter(pl.col("tool") != BASELINE)
    .join(baseline, on="benchmark")
    .group_by("tool")
    .agg(
        wins=(own < other).sum(),
        losses=(own > other).sum(),
        speedup=logs.mean().exp(),
        error=logs.std() / logs.count().sqrt(),
        n=logs.count(),
        ratio_of_sums=base.filter(time.is_not_null()).sum() / time.filter(base.is_not_null()).sum(),
        differences=(time - base).drop_nulls(),
    )
)
margin = (pl.col("error") * pl.Series(stats.t.ppf(0.975, pairs["n"] - 1))).exp()
pairs = pairs.with_columns(
    low=pl.col("speedup") / margin,
    high=pl.col("speedup") * margin,
    p=pl.Series([stats.wilcoxon(differences).pvalue for differences in pairs["differences"]]),
).sort("p")
pairs = pairs.with_columns(p_holm=(pl.col("p") * pl.int_range(pl.len(), 0, -1)).cum_max().clip(upper_bound=1))
tools = tools.with_columns(rank=pl.col("par2").rank("min"), best_par2=best)
tools.join(pairs.drop("differences"), on="tool", how="left").sort("tool").write_csv(sys.stdout)
