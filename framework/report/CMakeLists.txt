flockfit_add_layer(report flockfit_experiments flockfit_io)
flockfit_link_c_library(flockfit_report utf8proc.h libutf8proc.a utf8proc)

find_file(FLOCKFIT_CHART_JS NAMES chart.min.js chart.umd.min.js chart.umd.js
  PATHS /usr/share /usr/local/share ${CMAKE_PREFIX_PATH}
  PATH_SUFFIXES javascript/chart.js share/javascript/chart.js nodejs/chart.js/dist
  DOC "The browser build of Chart.js 3, which reports draw with")
if(NOT EXISTS "${FLOCKFIT_CHART_JS}")
  message(FATAL_ERROR "Chart.js was not found. Install libjs-chart.js, or set FLOCKFIT_CHART_JS to its chart.min.js.")
endif()

# The program puts these inside each page that it writes.
set(page_assets ${FLOCKFIT_SHARE_DIR}/report)
file(GLOB own_assets CONFIGURE_DEPENDS page/assets/*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${page_assets})
foreach(asset IN LISTS own_assets)
  configure_file(${asset} ${PROJECT_BINARY_DIR}/${page_assets}/ COPYONLY)
endforeach()
configure_file(${FLOCKFIT_CHART_JS} ${PROJECT_BINARY_DIR}/${page_assets}/chart.min.js COPYONLY)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${page_assets} DESTINATION ${FLOCKFIT_SHARE_DIR})
