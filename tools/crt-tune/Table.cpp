#include "crt-tune/Table.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace crt::tune {
namespace {

using Json = nlohmann::ordered_json;
using Rows = std::vector<Json>;

/// The rows that the choices leave standing. A family's rows stay, for its other targets.
Rows keepUnmeasured(const Rows &rows, const std::string &target,
                    const std::vector<Choice> &choices) {
  auto isMeasured = [&](const std::string &op) {
    return std::ranges::any_of(choices, [&](const Choice &other) { return other.trial->op == op; });
  };
  Rows kept;
  for (Json row : rows) {
    auto ops = row.at("ops").get<std::vector<std::string>>();
    if (row.at("target") == target)
      std::erase_if(ops, isMeasured);
    row["ops"] = ops;
    if (!ops.empty())
      kept.push_back(row);
  }
  return kept;
}

/// Whether every key of the op has this tiling for the shape, so that a row need name no key.
bool isUnanimous(const Choice &choice, const std::string &shape,
                 const std::vector<Choice> &choices) {
  return std::ranges::all_of(choices, [&](const Choice &other) {
    return other.trial->op != choice.trial->op || other.tiling == choice.tiling ||
           std::ranges::count(other.trial->shapes, shape) == 0;
  });
}

/// Joins rows that differ in nothing but the list `field`.
Rows mergeAlong(const char *field, const Rows &rows) {
  Rows merged;
  for (const Json &row : rows) {
    auto alike = std::ranges::find_if(merged, [&](Json other) {
      other[field] = row[field];
      return other == row;
    });
    if (alike == merged.end()) {
      merged.push_back(row);
      continue;
    }
    Json &list = (*alike)[field];
    for (const Json &value : row[field])
      if (std::ranges::count(list.get_ref<Json::array_t &>(), value) == 0)
        list.push_back(value);
  }
  return merged;
}

Rows describeChoices(const std::string &target, const std::string &card,
                     const std::vector<Choice> &choices) {
  Rows rows;
  for (const Choice &choice : choices)
    for (const std::string &shape : choice.trial->shapes) {
      Json row{{"target", target},
               {"ops", Json::array({choice.trial->op})},
               {"shape", Json::array({shape})}};
      if (!isUnanimous(choice, shape, choices)) {
        row["limbs"] = choice.trial->limbs;
        if (choice.trial->moduli != 0)
          row["moduli"] = choice.trial->moduli;
      }
      row["tiling"] = choice.tiling;
      row["card"] = card;
      rows.push_back(row);
    }
  return mergeAlong("ops", mergeAlong("shape", rows));
}

/// On one line, with a space after each comma and colon.
std::string format(const Json &value) {
  if (value.is_primitive())
    return value.dump();
  std::string text;
  for (const auto &item : value.items())
    text += (text.empty() ? "" : ", ") + (value.is_object() ? Json(item.key()).dump() + ": " : "") +
            format(item.value());
  return value.is_object() ? "{" + text + "}" : "[" + text + "]";
}

} // namespace

std::string updateTable(const std::string &table, const std::string &target,
                        const std::string &card, const std::vector<Choice> &choices) {
  std::string text;
  for (const Rows &rows : {keepUnmeasured(Json::parse(table).get<Rows>(), target, choices),
                           describeChoices(target, card, choices)})
    for (const Json &row : rows)
      text += (text.empty() ? "\n  " : ",\n  ") + format(row);
  return "[" + text + "\n]\n";
}

} // namespace crt::tune
