/* The plain types of jostle's C and C++ interfaces. Units are SI, and frames are right-handed. */
#pragma once

#if defined(_WIN32) && defined(JOSTLE_EXPORTS)
#define JOSTLE_API __declspec(dllexport)
#elif defined(_WIN32) && defined(JOSTLE_IMPORTS)
#define JOSTLE_API __declspec(dllimport)
#elif !defined(_WIN32) && (defined(JOSTLE_EXPORTS) || defined(JOSTLE_IMPORTS))
#define JOSTLE_API __attribute__((visibility("default")))
#else
#define JOSTLE_API
#endif

/* In C++ a member starts at this value. In C, start from a struct of zeros. */
#ifdef __cplusplus
#define JOSTLE_DEFAULT(value) = value
#else
#define JOSTLE_DEFAULT(value)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct JostleVec3 {
    double x JOSTLE_DEFAULT(0), y JOSTLE_DEFAULT(0), z JOSTLE_DEFAULT(0);
} JostleVec3;

/* jostle normalises the quaternions that it is given. */
typedef struct JostleQuat {
    double w JOSTLE_DEFAULT(1), x JOSTLE_DEFAULT(0), y JOSTLE_DEFAULT(0), z JOSTLE_DEFAULT(0);
} JostleQuat;

typedef struct JostlePose {
    JostleVec3 position JOSTLE_DEFAULT({});
    JostleQuat orientation JOSTLE_DEFAULT({});
} JostlePose;

/* Both in the world frame [m/s], [rad/s]. */
typedef struct JostleVelocity {
    JostleVec3 linear JOSTLE_DEFAULT({}), angular JOSTLE_DEFAULT({});
} JostleVelocity;

/* Of the library that is linked, such as "0.1.0". */
JOSTLE_API const char* jostleVersion(void);

/* 1 if the library was built with "threads", "hulls", "files", "importers" or "mjcf", and otherwise 0. */
JOSTLE_API int jostleHasFeature(const char* name);

#ifdef __cplusplus
}
#endif
