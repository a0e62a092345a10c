from sgsrl.processing_sgsrl import SgsrlProcessor as SgsrlProcessor
