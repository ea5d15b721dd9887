flockfit_add_layer(host flockfit_base flockfit_numerics flockfit::sdk)
