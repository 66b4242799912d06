#pragma once

#include <span>

#include "engine/learn/restitution_table.h"

namespace jostle {

/// Of the squared weights, against squared errors of speed [m^2/s^2].
inline constexpr double kRestitutionRegulariser = 1e-2;

struct BounceSample {
    double closing = 0, parting = 0;  ///< Speeds before and after [m/s]; `closing` is positive.

    /// See RestitutionLaw. Where the masses are not known, equal ones leave them out of the law.
    double share = RestitutionLaw::kEqualMasses;
};

/// Minimises sum (parting - e closing)^2 + regulariser |weights|^2. The constant is left out of the penalty, so that
/// a few slow drops give a level law at their mean and not one near 0. There must be a sample.
RestitutionLaw fitRestitution(std::span<const BounceSample> samples);

/// That fit, with its largest error on `checks`.
PairLaw fitPair(std::string a, std::string b, std::span<const BounceSample> samples,
                std::span<const BounceSample> checks);

/// To six decimals, which hides how one maths library rounds against another.
double roundedForFile(double value);

}  // namespace jostle
