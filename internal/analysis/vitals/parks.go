package vitals

// LockParks is the filter that keeps the parks on a java.util.concurrent lock, and not those of idle threads.
const LockParks = `parkedClass ~ "java.util.concurrent.locks.*Lock" and not stackTrace ~ "$ConditionObject."`
