//! Summaries, statistics, plots and the page.
