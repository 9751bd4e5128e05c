<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS often misses a running node until that announces itself again, by default after 3 s. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="skeleton_ar" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <initialAnnouncements>
            <count>50</count>
            <period><sec>0</sec><nanosec>100000000</nanosec></period>
          </initialAnnouncements>
          <leaseAnnouncement><sec>0</sec><nanosec>500000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
