#include "tune/candidate_space.hpp"

#include <algorithm>

#include "data/scaling.hpp"

namespace flockfit::tune {

CandidateSpace::CandidateSpace(const host::Catalog& catalog, const std::vector<std::string>& encodings,
                               const model::Design& design, const data::Samples& samples,
                               const std::vector<double>& costs)
    : start_(design.start()) {
  const Matrix scaled = design.inputs_for(samples.x)(samples.x);
  host::EncodingTask task{.parameters = design.parameters.flat(),
                          .rows = host::rows_view(scaled.data(), scaled.rows(), scaled.cols(), scaled.rows()),
                          .column_features = data::column_features(design.features),
                          .targets = {samples.y.data(), static_cast<std::size_t>(samples.y.size())},
                          .target_columns = static_cast<std::size_t>(samples.y.cols()),
                          .feature_costs = costs};
  for (const data::Feature& feature : design.features) task.feature_names.push_back(feature.name);

  for (const std::string& label : encodings) {
    const host::Encoding& encoding = encodings_.emplace_back(catalog.resolve(PluginKind::encoding, label), task);
    offsets_.push_back(box_.dimensions());
    box_.append(encoding.box().view());
    selects_features_ = selects_features_ || host::decodes_features(encoding.configured());
    if (!selects_features_) first_feature_coordinate_ = box_.dimensions();
  }
}

model::Candidate CandidateSpace::decode(std::span<const double> point) const {
  model::Candidate candidate = start_;
  for (std::size_t e = 0; e < encodings_.size(); ++e) {
    encodings_[e].decode(owned_by(e, point), candidate.parameters, candidate.weights);
  }
  return candidate;
}

search::Point CandidateSpace::encode(model::Candidate candidate) const {
  search::Point point(box_.dimensions());
  for (std::size_t e = encodings_.size(); e-- > 0;) {
    encodings_[e].encode(candidate.parameters, candidate.weights, owned_by(e, std::span(point)));
  }
  return point;
}

void CandidateSpace::propose_start(Random& random, std::span<double> point) const {
  for (std::size_t e = 0; e < encodings_.size(); ++e) encodings_[e].propose_start(random, owned_by(e, point));
}

bool CandidateSpace::has_gradient() const {
  return std::ranges::all_of(encodings_, &host::Encoding::has_gradient);
}

void CandidateSpace::pull_back(std::span<const double> point, const model::Candidate& candidate,
                               std::vector<double> by_parameter, std::span<double> by_coordinate) const {
  for (std::size_t e = encodings_.size(); e-- > 0;) {
    encodings_[e].pull_back(owned_by(e, point), candidate.parameters, by_parameter, owned_by(e, by_coordinate));
  }
}

}  // namespace flockfit::tune
