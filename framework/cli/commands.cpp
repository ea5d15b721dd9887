#include "cli/commands.hpp"

#include "cli/console.hpp"
#include "cli/help.hpp"

namespace flockfit::cli {
namespace {

template <std::string (*document)(const std::vector<Command>&)>
int print_manual(const Invocation&) {
  print_result(document(all_commands()));
  return 0;
}

}  // namespace

std::vector<Command> all_commands() {
  const CommandOption set{"set", "KEY=VALUE", "Set a pipeline key, as in --set data.sheet=Sheet2", true};
  const std::vector<CommandOption> study_options{
      {"out", "DIR", "The folder for results (default: a new one under flockfit-runs)"},
      set,
      {"force", "", "Replace the results of an earlier run in the folder"},
      {"resume", "", "Carry on from the folder's journal"}};
  std::vector<CommandOption> fit_options = study_options;
  fit_options.insert(fit_options.begin(), {"effort", "LEVEL", "quick, standard (the default) or thorough"});
  fit_options.insert(fit_options.begin(), {"target", "COLUMN", "A column to predict (default: a guess)", true});

  std::vector<Command> commands{
      {"fit", {"DATA"}, "Find the best model for a table", fit_options, fit_command},
      {.name = "run",
       .operands = {"PIPELINE"},
       .summary = "Run the search that a pipeline describes",
       .options = study_options,
       .run = run_command,
       .takes_program = true},
      {.name = "compare",
       .operands = {"PIPELINE"},
       .summary = "Compare optimizers over repeats, with statistical tests",
       .options = study_options,
       .run = compare_command,
       .takes_program = true},
      {"predict",
       {"MODEL", "DATA"},
       "Predict each row of DATA (- for standard input), as CSV",
       {{"interval", "LEVEL", "Add lower and upper bounds that hold this share of rows, such as 0.9"}, set},
       predict_command},
      {"optimize",
       {"MODEL..."},
       "Find the inputs that give the best predictions, as CSV",
       {{"maximize", "TARGET", "A target, p[CLASS], an input or a sum of them; several goals give a front", true},
        {"minimize", "TARGET", "The same, to be made small", true},
        {"fix", "COLUMN=VALUE", "Hold an input; repeat it to allow several levels of a category", true},
        {"range", "COLUMN=LOW:HIGH", "Bound an input or a target; either end may be left out", true},
        {"constraint", "RULE", "A linear rule, such as 'a + b + c = 100' or '2*a <= b'", true},
        {"whole", "COLUMN", "Keep an input whole", true},
        {"continuous", "COLUMN", "Allow fractions in an input whose training values are whole", true},
        {"extrapolate", "", "Also search where the training rows do not support the model"},
        {"propose", "N", "Propose N experiments, by expected improvement"},
        {"points", "N", "The most rows of a front (default: 20)"},
        {"interval", "LEVEL", "The level of the intervals (default: 0.9)"},
        {"optimizer", "NAME", "An optimizer or a chain (default: lshade, or nsga2 for a front)"},
        {"evaluations", "N", "The budget of the search"},
        {"seed", "N", "The seed of the search (default: 0)"}},
       optimize_command},
      {"export",
       {"MODEL"},
       "Print the model as a C header with no dependencies",
       {{"format", "FORMAT", "The language: c (the default)"},
        {"prefix", "NAME", "Call the function NAME_predict (default: model)"}},
       export_command},
      {"backtest",
       {"PIPELINE"},
       "Forecast a series' test period from a sliding window",
       study_options,
       backtest_command},
      {"forecast",
       {"MODEL", "HISTORY"},
       "Forecast the steps after HISTORY's last value, as CSV",
       {{"steps", "N", "How many steps (default: the model's horizon)"},
        {"interval", "LEVEL", "Add lower and upper bounds that hold this share of values, such as 0.9"},
        set},
       forecast_command},
      {"update",
       {"MODEL", "DATA"},
       "Learn new rows, with the same parameters",
       {{"out", "FILE", "Where the updated model goes; MODEL itself is allowed"},
        {"force", "", "Replace FILE if it exists and is not MODEL"},
        set},
       update_command},
      {.name = "evaluate",
       .operands = {"PIPELINE", "POINTS"},
       .summary = "Print a problem's values at each row of POINTS, as CSV",
       .options = {set},
       .run = evaluate_command,
       .takes_program = true},
      {"inspect",
       {"FILE"},
       "Show how a table, pipeline or model is understood",
       {{"json", "", "Print JSON"}, set},
       inspect_command},
      {.name = "manual man", .summary = "Print the man page", .run = print_manual<man_page>, .hidden = true},
      {.name = "manual bash",
       .summary = "Print the completion script",
       .run = print_manual<bash_completion>,
       .hidden = true}};
  for (Command& command : plugin_commands()) commands.push_back(std::move(command));
  return commands;
}

}  // namespace flockfit::cli
