// The plain way to ask for one layout, or for shares.

#include "operations/query/label_clauses.h"
#include "quadrat/search/search.h"
#include "quadrat/semantic/search.h"

namespace quadrat::semantic {
namespace {

LabelClause clause_of(const Wanted& wanted) {
  if (wanted.count() != 1) throw UsageError("ask for one layout, or for shares");
  LabelClause clause{
      .grid = wanted.grid.value_or(Cells{}), .shares = wanted.shares, .encoding = wanted.encoding};
  if (!wanted.layout && !wanted.grid) clause.by = LabelClause::By::shares;
  if (const auto& example = wanted.layout ? wanted.layout : wanted.shares_like) {
    clause.source = Example{*example};
  }
  return clause;
}

}  // namespace

Target resolve(Collection& collection, const Wanted& wanted, const StoredLabeller& labeller,
               const Monitor& monitor) {
  LabelClause clause = clause_of(wanted);
  fill_in(clause, collection, labeller, monitor);
  return target_of(clause, labeller.classes(), monitor);
}

Answer search(Collection& collection, const Wanted& wanted, const Query& query,
              const Monitor& monitor) {
  Query whole = query;
  whole.labels.push_back(clause_of(wanted));
  return quadrat::search(collection, whole, monitor);
}

}  // namespace quadrat::semantic
