<configuration>
  <property><name>mapred.capacity-scheduler.queue.a.capacity</name><value>30</value></property>
  <property><name>mapred.capacity-scheduler.queue.b.supports-priority</name><value>true</value></property>
  <property><name>mapred.capacity-scheduler.default-minimum-user-limit-percent</name><value>25</value></property>
</configuration>
