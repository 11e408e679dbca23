<?xml version="1.0" encoding="UTF-8"?>
<TestCase>
    <Step><EventId>e1</EventId><ReachingStep>true</ReachingStep></Step>
    <Step><EventId>e7</EventId><ReachingStep>false</ReachingStep></Step>
</TestCase>
