#pragma once

#include "app/study/journal.h"
#include "app/study/report/html.h"

namespace jostle::app {

Page suitePage(const Study& study);
Page sweepPage(const Study& study);

/// A row for each run, with these of its labels and every figure that any has.
Section runsSection(const Study& study, const std::vector<std::string>& labels, std::string introduction);

}  // namespace jostle::app
