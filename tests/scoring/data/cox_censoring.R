# Writes cox_censoring.json: Rscript cox_censoring.R COHORT.csv, with the cohort of test_censoring.py.
suppressMessages({library(riskRegression); library(prodlim); library(survival); library(jsonlite)})
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
# Riskboard fits censoring up to the horizon alone, so nobody who reaches it may count as censored.
late <- d$time > 5
d$event[late] <- 2
d$time[late] <- 6
s <- Score(list(m = matrix(d$risk)), Hist(time, event) ~ age + site, data = d, times = 5, cause = 1,
           cens.model = "cox", metrics = c("auc", "brier"), se.fit = FALSE, null.model = FALSE)
values <- list(riskRegression = format(packageVersion("riskRegression")), brier = s$Brier$score$Brier, tauc = s$AUC$score$AUC)
cat(toJSON(values, auto_unbox = TRUE, digits = 12), "\n")
