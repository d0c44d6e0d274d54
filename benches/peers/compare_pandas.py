"""What [compare] computes, as a pandas user would write it."""

import sys

import numpy as np
import pandas as pd
from scipy import stats

LIMIT, BASELINE, PRIORITY = 300, "tool00", ["ok", "memout", "timeout"]

runs = pd.read_csv(sys.argv[1])
runs["rank"] = runs["status"].map({status: rank for rank, status in enumerate(PRIORITY)})
agreeing = runs[runs["rank"] == runs.groupby(["tool", "benchmark"])["rank"].transform("min")]
records = agreeing.groupby(["tool", "benchmark"]).agg(
    status=("status", "first"), time=("time", "mean"), sd=("time", "std"), low=("time", "min"), high=("time", "max")
)
times = records["time"].where(records["status"] == "ok").unstack("tool")
solved = times.notna()

tools = records.groupby("tool")["status"].value_counts().unstack(fill_value=0)
tools["solved"] = solved.sum()
tools["unique"] = solved[solved.sum(axis=1) == 1].sum()
tools["par2"] = times.fillna(2 * LIMIT).mean()
tools["time_common"] = times.dropna().sum()
tools["rank"] = tools["par2"].rank(method="min")
tools["best_par2"] = times.min(axis=1).fillna(2 * LIMIT).mean()
for tool in times.columns.drop(BASELINE):
    both = times[[BASELINE, tool]].dropna()
    logs = np.log(both[BASELINE] / both[tool])
    low, high = np.exp(stats.t.interval(0.95, len(logs) - 1, logs.mean(), logs.sem()))
    own, base = times[tool].fillna(np.inf), times[BASELINE].fillna(np.inf)
    tools.loc[tool, ["wins", "losses", "speedup", "low", "high", "ratio_of_sums", "p"]] = [
        (own < base).sum(),
        (own > base).sum(),
        np.exp(logs.mean()),
        low,
        high,
        both[BASELINE].sum() / both[tool].sum(),
        stats.wilcoxon(both[tool], both[BASELINE]).pvalue,
    ]
ordered = tools["p"].dropna().sort_values()
tools["p_holm"] = (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)
tools.to_csv(sys.stdout)
