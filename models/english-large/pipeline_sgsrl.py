from sgsrl.pipeline_sgsrl import SgsrlPipeline as SgsrlPipeline
