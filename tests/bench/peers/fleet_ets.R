# Usage: Rscript fleet_ets.R TRAIN.csv OUT.csv
# Fits ets to each monthly series of a table `id,month,y`, and writes its next 12 means.
# Prints the seconds that took.
suppressMessages(library(forecast))
files <- commandArgs(trailingOnly = TRUE)
table <- read.csv(files[1])
seconds <- system.time(
  means <- lapply(split(table$y, table$id), function(y) forecast(ets(ts(y, frequency = 12)), h = 12)$mean)
)[["elapsed"]]
write.csv(data.frame(y = unlist(means)), files[2], row.names = FALSE)
cat(seconds, "\n")
