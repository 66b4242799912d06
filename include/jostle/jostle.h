// All of jostle's public interface but the adapter for Bullet.
#pragma once

#include <jostle/optimizer.h>
#include <jostle/recorder.h>
#include <jostle/world.h>
