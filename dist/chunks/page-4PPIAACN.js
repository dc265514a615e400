import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import"./chunk-55CDFFVJ.js";var n=r=>{throw new Error("not built")};export{n as renderReportPage};
