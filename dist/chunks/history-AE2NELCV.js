import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import"./chunk-55CDFFVJ.js";var r=(...o)=>Promise.reject(new Error("not built"));export{r as runHistory};
