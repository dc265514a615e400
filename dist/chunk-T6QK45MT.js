import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
var r=n=>`\\u${n.charCodeAt(0).toString(16).padStart(4,"0")}`,t=n=>`${JSON.stringify(n).replaceAll("##[",`##${r("[")}`).replace(/[\u007f-\u009f]/g,r)}
`;export{t as a};
