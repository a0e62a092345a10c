from sgsrl.configuration_sgsrl import SgsrlConfig as SgsrlConfig
