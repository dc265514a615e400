import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
var e={knownIssues:[],signatures:[],hostPatterns:[],ignoredJobs:[],thresholds:{slowPace:2,healthyPace:1.5,hangFactor:10,flakeProbability:.01}};export{e as a};
