#include "app/commands/command_line.h"

int main(int argc, char** argv) { return static_cast<int>(jostle::app::runCommandLine({argv + 1, argv + argc})); }
