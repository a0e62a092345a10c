from sgsrl.modeling_sgsrl import SgsrlModel as SgsrlModel
