quadrat_module(features LINKS hwy::hwy hwy::hwy_contrib)
