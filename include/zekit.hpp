// zekit for C++20: the whole of zekit.h, with RAII, spans, exceptions and lambdas.
// SPDX-License-Identifier: MIT
//
// zekit_problem_add_data is zekit::Problem::add_data, and so on. zekit.h says what each call does.
#ifndef ZEKIT_HPP
#define ZEKIT_HPP

#include "zekit/buffer.hpp"
#include "zekit/colony.hpp"
#include "zekit/core.hpp"
#include "zekit/device.hpp"
#include "zekit/fit.hpp"
#include "zekit/geometry.hpp"
#include "zekit/kernel.hpp"
#include "zekit/log.hpp"
#include "zekit/network.hpp"
#include "zekit/optimizer.hpp"
#include "zekit/pareto.hpp"
#include "zekit/primitives.hpp"
#include "zekit/problem.hpp"
#include "zekit/queue.hpp"
#include "zekit/workspace.hpp"

#endif
