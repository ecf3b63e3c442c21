#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "command.hpp"

namespace spinney::cli {

using Text = const std::string&;

/// Adds options to one command, under one heading of its help.
class OptionGroup {
 public:
  OptionGroup(CLI::App& command, std::string heading)
      : command_(command), heading_(std::move(heading)) {}

  void add(Text name, Text value_name, Text help, const std::function<void(Text)>& take) const {
    const auto take_or_explain = [name, take](Text value) {
      try {
        if (value.empty()) throw UsageError("the value is empty");
        take(value);
      } catch (const UsageError& error) {
        throw UsageError(name.substr(0, name.find(',')) + ": " + error.what());
      }
    };
    command_.add_option_function<std::string>(name, take_or_explain, help)
        ->type_name(value_name)
        ->group(heading_)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  /// For a list between commas, which grows each time that the option is given.
  void add_list(Text name, Text value_name, Text help,
                const std::function<void(Text)>& take) const {
    add(name, value_name, help, take);
    command_.get_option(name)->multi_option_policy(CLI::MultiOptionPolicy::Join);
  }

 private:
  CLI::App& command_;
  std::string heading_;
};

}  // namespace spinney::cli
