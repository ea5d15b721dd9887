cmake_minimum_required(VERSION 3.22)
project(one-plus-lambda LANGUAGES C)

find_package(flockfit REQUIRED)
flockfit_add_plugin(one-plus-lambda one_plus_lambda.c)
