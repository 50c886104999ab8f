# SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note

name: tracechan
protocol: genetlink
uapi-header: linux/tracechan_netlink.h

doc: |
  Controls the tracechan flight recorder and reads its records. The family
  exists only in the initial network namespace. A refusal carries its reason
  as an extended acknowledgement.

  The commands that end in -get, and open and read, take CAP_SYS_ADMIN, or
  CAP_PERFMON with CAP_SYSLOG. Under lockdown=confidentiality they fail with
  EACCES, and so does the rest of a dump that began before it. Every other
  command takes CAP_SYS_ADMIN, as does joining the group "incidents". A lack
  of capabilities is EPERM. No command has the flag admin-perm, which would
  mean CAP_NET_ADMIN.

definitions:
  -
    name: setting-max
    type: const
    value: 4095
    doc: The longest mask text, without its NUL.
  -
    name: mark-max
    type: const
    value: 2000
    doc: The longest mark, without its NUL.
  -
    name: max-patterns
    type: const
    value: 256
    doc: The most patterns in one request.
  -
    name: saved-as-max
    type: const
    value: 511
    doc: The longest path of a saved incident, without its NUL.
  -
    name: max-rules
    type: const
    value: 512
    doc: The most rules of all settings files together.
  -
    name: max-choices
    type: const
    value: 512
    doc: The most choices of tracepoints and sites that are in force together.
  -
    name: criterion-max
    type: const
    value: 255
    doc: The longest glob or part of a format in a choice, without its NUL.
  -
    name: filter-max
    type: const
    value: 1023
    doc: The longest filter, without its NUL.
  -
    name: max-triggers
    type: const
    value: 32
    doc: The most triggers.
  -
    name: max-conditions
    type: const
    value: 8
    doc: The most conditions of one trigger.
  -
    name: trigger-text-max
    type: const
    value: 255
    doc: The longest string of a trigger, without its NUL.
  -
    name: max-after-seconds
    type: const
    value: 60
    doc: The longest time for which a trigger waits.
  -
    name: action
    type: enum
    doc: What a trigger does.
    entries: [keep, freeze, panic]
  -
    name: choice-kind
    type: enum
    doc: Whether a choice is about tracepoints or about call sites and debug messages.
    entries: [events, sites]
  -
    name: switch
    type: enum
    doc: What a choice does. After reset, it is as if no earlier choice had matched.
    entries: ["on", "off", reset]
  -
    name: source
    type: enum
    doc: Which run of the recorder to read.
    entries:
      - name: live
        doc: The running recorder.
      - name: previous
        doc: What the last run left in reserved RAM.
      - name: kept
        doc: The first incident that nobody has saved.
  -
    name: on-check
    type: enum
    doc: What a failed check does, besides its record.
    entries: [record, freeze, warn, panic]
  -
    name: lead-up
    type: enum
    doc: Where the lead-up to the latest oops is.
    entries: [none, frozen, kept, queued, saved, cleared, live]
  -
    name: writer
    type: enum
    doc: Whether the fast writer is in use, and if not, why.
    entries: [fast, no-counter, no-crc, unsteady, coarse, calibrating, suspending]
  -
    name: frozen
    type: enum
    header: linux/tracechan_image.h
    doc: Why the recorder is frozen.
    entries: [thawed, user, oops, panic, driver, check, trigger]
  -
    name: ending
    type: enum
    header: linux/tracechan_image.h
    doc: How a run ended.
    entries: [running, unload, shutdown, reset, oops, panic, unknown, freeze, emergency, trigger,
              dump]

attribute-sets:
  -
    name: group
    name-prefix: tchan-a-group-
    attributes:
      -
        name: bit
        type: u32
        doc: The group's bit in a mask, from 0 to 63.
      -
        name: name
        type: string
      -
        name: levels
        type: u32
        doc: The bit 1 << level is set if a call site of that level is in the group.
  -
    name: rule
    name-prefix: tchan-a-rule-
    attributes:
      -
        name: line
        type: u32
        doc: Its line in its file, for messages.
      -
        name: pattern
        type: string
        doc: The channels that it is for. Absent for a setting of the recorder.
        checks:
          max-len: 255
      -
        name: name
        type: string
        doc: The name of the setting's file in sysfs.
        checks:
          max-len: setting-max
      -
        name: value
        type: string
        doc: What would be written to that file.
        checks:
          max-len: setting-max
  -
    name: choice
    name-prefix: tchan-a-choice-
    doc: |
      A choice matches a tracepoint or site that meets all its criteria. In a
      glob, letter case does not count, and - is the same as _.
    attributes:
      -
        name: kind
        type: u32
        enum: choice-kind
      -
        name: switch
        type: u32
        enum: switch
      -
        name: either
        type: string
        doc: A glob of a tracepoint's system or of its name.
        checks:
          max-len: criterion-max
      -
        name: system
        type: string
        doc: A glob of a tracepoint's system.
        checks:
          max-len: criterion-max
      -
        name: name
        type: string
        doc: A glob of a tracepoint's name.
        checks:
          max-len: criterion-max
      -
        name: module
        type: string
        doc: A glob of the module's name.
        checks:
          max-len: criterion-max
      -
        name: function
        type: string
        doc: A glob of a site's function.
        checks:
          max-len: criterion-max
      -
        name: file
        type: string
        doc: A glob of a site's path, or of what follows any slash in it.
        checks:
          max-len: criterion-max
      -
        name: format
        type: string
        doc: A part of a site's format, in any letter case.
        checks:
          max-len: criterion-max
      -
        name: first-line
        type: u32
      -
        name: last-line
        type: u32
        doc: Without it, the line does not count.
      -
        name: filter
        type: string
        doc: Record a tracepoint only when this holds. The syntax is ftrace's.
        checks:
          max-len: filter-max
      -
        name: stack
        type: flag
        doc: Each record gets a stack.
      -
        name: optional
        type: flag
        doc: It is no mistake if nothing matches, or if the filter fits nothing.
      -
        name: origin
        type: string
        doc: The settings file that it comes from. A request cannot have this.
      -
        name: waiting
        type: flag
        doc: It switches on, and nothing matches now. A request cannot have this.
  -
    name: candidate
    name-prefix: tchan-a-candidate-
    attributes:
      -
        name: choice
        type: nest
        nested-attributes: choice
        multi-attr: true
        doc: What to list. Only the kind and the criteria count.
      -
        name: system
        type: string
      -
        name: name
        type: string
        doc: Only a tracepoint has a name.
      -
        name: module
        type: string
      -
        name: function
        type: string
      -
        name: file
        type: string
      -
        name: format
        type: string
      -
        name: line
        type: u32
      -
        name: chosen
        type: flag
        doc: The choices want it on.
      -
        name: "on"
        type: flag
        doc: It is being recorded.
      -
        name: filter
        type: string
      -
        name: stack
        type: flag
      -
        name: printed
        type: flag
        doc: The site is on for the kernel log.
      -
        name: obstacle
        type: string
        doc: Why it cannot be recorded.
      -
        name: silenced
        type: flag
        doc: The choices want it off.
      -
        name: type
        type: string
        doc: What a driver's call site records. Only such a site has this and the rest.
      -
        name: channel
        type: string
      -
        name: groups
        type: string
        doc: Absent if they are not constant.
      -
        name: level
        type: u32
        doc: Absent if it is not constant.
      -
        name: suppressed
        type: u64
        doc: The calls that a limit has kept from being recorded.
      -
        name: pad
        type: pad
  -
    name: trigger
    name-prefix: tchan-a-trigger-
    doc: A record has to match all that a trigger has.
    attributes:
      -
        name: pad
        type: pad
      -
        name: pattern
        type: string
        checks:
          max-len: trigger-text-max
        doc: A channel's name, or a glob.
      -
        name: groups
        type: string
        checks:
          max-len: trigger-text-max
        doc: A mask, written as mask-text is.
      -
        name: level
        type: u32
        checks:
          min: 3
          max: 8
        doc: This level, or a graver one.
      -
        name: match
        type: string
        checks:
          max-len: trigger-text-max
        doc: A part of the message, in any letter case.
      -
        name: where
        type: string
        multi-attr: true
        checks:
          max-len: trigger-text-max
        doc: A condition, such as "duration>50ms".
      -
        name: action
        type: u32
        enum: action
      -
        name: after
        type: u64
        doc: The nanoseconds between the record and the action.
      -
        name: id
        type: u32
        doc: The command apply takes neither this nor the rest.
        checks:
          min: 1
      -
        name: origin
        type: string
        doc: The settings file that it comes from.
      -
        name: fired
        type: u64
      -
        name: missed
        type: u64
        doc: The firings whose lead-up could not be kept.
      -
        name: resting
        type: u64
        doc: The nanoseconds for which it will not look at records.
      -
        name: waiting
        type: flag
        doc: No registered channel is for it.
      -
        name: unmet
        type: string
        doc: Its first condition for which no site has a value of that name and kind.
  -
    name: apply
    name-prefix: tchan-a-apply-
    attributes:
      -
        name: file
        type: string
        multi-attr: true
        doc: |
          The name of a settings file, whose earlier rules are taken back. A
          name that ends with a slash stands for all names that begin with it.
        checks:
          max-len: 4095
      -
        name: rule
        type: nest
        nested-attributes: rule
        multi-attr: true
        doc: One setting of the file that was named last.
      -
        name: check
        type: flag
        doc: Change nothing, and only tell whether the request would be refused.
      -
        name: blamed
        type: u32
        doc: The rule that was refused, counted from 1. Absent if it was no one rule.
      -
        name: cause
        type: string
      -
        name: choice
        type: nest
        nested-attributes: choice
        multi-attr: true
        doc: One choice of the file that was named last. Before any file, it is the user's own.
      -
        name: blamed-choice
        type: u32
        doc: The choice that was refused, counted from 1.
      -
        name: trigger
        type: nest
        nested-attributes: trigger
        multi-attr: true
        doc: One trigger of the file that was named last. Before any file, it is the user's own.
      -
        name: blamed-trigger
        type: u32
        doc: The trigger that was refused, counted from 1.
      -
        name: trigger-id
        type: u32
        doc: The id of the user's own last trigger.
  -
    name: tracechan
    name-prefix: tchan-a-
    attributes:
      -
        name: pad
        type: pad
      -
        name: name
        type: string
        doc: A channel's name.
        checks:
          max-len: 63
      -
        name: pattern
        type: string
        multi-attr: true
        doc: A channel's name, a glob, or a base name such as "nic" for "nic.0".
        checks:
          max-len: 255
      -
        name: group
        type: nest
        nested-attributes: group
        multi-attr: true
      -
        name: mask
        type: u64
        doc: The groups that are on.
      -
        name: level
        type: u32
        doc: 0 off, 3 err, 4 warn, 5 notice, 6 info, 7 debug, 8 verbose.
        checks:
          max: 8
      -
        name: size
        type: u64
        doc: Bytes per CPU.
      -
        name: mask-text
        type: string
        doc: A mask as it is written to sysfs, such as "rx,tx", "0x3" or "+tx -rx".
        checks:
          max-len: setting-max
      -
        name: registered
        type: flag
        doc: A driver holds the channel.
      -
        name: persistent
        type: flag
        doc: All of the channel's rings are in reserved RAM.
      -
        name: written
        type: u64
        doc: Records stored since the last clear.
      -
        name: overwritten
        type: u64
        doc: Those of the written records that are gone.
      -
        name: refused
        type: u64
        doc: Records not stored since the last clear.
      -
        name: frozen
        type: u32
        enum: frozen
      -
        name: memory
        type: u64
        doc: Bytes in all rings.
      -
        name: max-memory
        type: u64
        doc: The cap on memory.
      -
        name: dictionary-used
        type: u64
        doc: Bytes of the dictionary in use.
      -
        name: dictionary-size
        type: u64
        doc: Bytes that the dictionary can hold.
      -
        name: dictionary-misses
        type: u64
        doc: Records stored as text without their site, because the dictionary was full.
      -
        name: evicted
        type: u64
        doc: Channels without a driver that gave way to others.
      -
        name: text
        type: string
        checks:
          max-len: mark-max
      -
        name: source
        type: u32
        enum: source
      -
        name: history
        type: flag
        doc: Start from the oldest record instead of from now.
      -
        name: restart
        type: flag
        doc: Begin a new file, which can be decoded on its own.
      -
        name: chunks
        type: binary
        doc: Whole chunks, as linux/tracechan_image.h defines them.
      -
        name: region-address
        type: u64
        doc: Where the reserved RAM starts. Absent if none is in use.
      -
        name: region-size
        type: u64
        doc: Bytes of reserved RAM, in all three banks.
      -
        name: region-free
        type: u64
        doc: Bytes of it that are left for this run's rings.
      -
        name: previous
        type: u32
        enum: ending
        doc: How the previous run ended. Absent if there is no log of it.
      -
        name: kept
        type: u32
        enum: ending
        doc: How the kept run ended. Absent if there is none.
      -
        name: stacks-used
        type: u64
        doc: Bytes of the table of stacks in use.
      -
        name: stacks-size
        type: u64
        doc: Bytes that the table of stacks can hold.
      -
        name: stack-mask
        type: u64
        doc: The groups whose records each get a stack.
      -
        name: stack-mask-text
        type: string
        doc: The same, written as mask-text is.
        checks:
          max-len: setting-max
      -
        name: echo-level
        type: u32
        doc: Records up to this level also go to the kernel log. Numbered as level is.
        checks:
          max: 8
      -
        name: on-check
        type: u32
        enum: on-check
      -
        name: stacks
        type: flag
        doc: Free the stacks that no record needs.
      -
        name: lock-min-wait
        type: u64
        doc: The channel "locks" leaves out waits of fewer nanoseconds than this.
      -
        name: alarm
        type: flag
        doc: Send at most one alarm after this read.
      -
        name: pending
        type: flag
        doc: The request is about channels that are not known yet.
      -
        name: batch
        type: flag
        doc: Give a few MiB at most.
      -
        name: more
        type: flag
        doc: The next read has more to give at once.
      -
        name: incident
        type: u32
        doc: Names an unsaved incident, for as long as the module is loaded.
      -
        name: unsaved
        type: u32
        doc: How many incidents are not saved yet.
      -
        name: lead-up
        type: u32
        enum: lead-up
        doc: Absent if there has been no oops.
      -
        name: saved-as
        type: string
        checks:
          max-len: saved-as-max
        doc: The file that an incident was saved as.
      -
        name: region-fault
        type: string
        doc: Why the reserved RAM that was asked for is not in use.
      -
        name: trouble
        type: string
        multi-attr: true
        doc: Something else that does not work as it was asked to.
      -
        name: untraced
        type: u32
        doc: Channels that could not be registered.
      -
        name: claimed
        type: flag
        doc: A socket's claim adds to the channel's own settings.
      -
        name: unclaimed-lock-min-wait
        type: u64
        doc: What lock-min-wait would be without any claim.
      -
        name: enable
        type: string
        doc: The MASK[:LEVEL] of an entry of enable= that no channel has matched.
      -
        name: run
        type: u32
        doc: The number of the live run in reserved RAM. Each run there gets the next number.
      -
        name: earlier-run
        type: u32
        doc: The latest run of an earlier boot that this boot found in reserved RAM, or 0.
      -
        name: earlier-damaged
        type: u32
        doc: 1 if that run was damaged, or else 0.
      -
        name: writer
        type: u32
        enum: writer
        doc: Whether records that are not refused take the fast path, and if not, why.

operations:
  name-prefix: tchan-cmd-
  list:
    -
      name: channel-get
      doc: Lists the channels, one in each message.
      attribute-set: tracechan
      dump:
        reply:
          attributes:
            - name
            - group
            - mask
            - level
            - stack-mask
            - echo-level
            - on-check
            - size
            - claimed
            - registered
            - persistent
            - written
            - overwritten
            - refused
    -
      name: channel-set
      doc: |
        Changes the channels that match. A request that is refused changes
        nothing. With pending, the settings are also kept for the
        channels that match its one pattern and become known later.
      attribute-set: tracechan
      do:
        request:
          attributes:
            - pattern
            - mask-text
            - level
            - size
            - stack-mask-text
            - echo-level
            - on-check
            - pending
    -
      name: recorder-get
      doc: Gets the state of the recorder as a whole.
      attribute-set: tracechan
      do:
        reply:
          attributes:
            - frozen
            - memory
            - max-memory
            - dictionary-used
            - dictionary-size
            - dictionary-misses
            - evicted
            - region-address
            - region-size
            - region-free
            - previous
            - kept
            - stacks-used
            - stacks-size
            - lock-min-wait
            - unclaimed-lock-min-wait
            - untraced
            - incident
            - unsaved
            - lead-up
            - saved-as
            - region-fault
            - run
            - earlier-run
            - earlier-damaged
            - writer
            - trouble
    -
      name: freeze
      doc: Stops recording. Records are counted as refused.
      attribute-set: tracechan
      do: {}
    -
      name: thaw
      doc: Resumes recording.
      attribute-set: tracechan
      do: {}
    -
      name: clear
      doc: |
        Discards the history of the channels that match, or of all without a
        pattern. With the source "kept" and no pattern, releases one incident,
        or without that attribute all of them. With stacks and nothing else,
        frees the stacks that no record needs. With pending and nothing else,
        forgets the pending settings, and the rules and choices that wait.
      attribute-set: tracechan
      do:
        request:
          attributes: [pattern, source, stacks, pending, incident, saved-as]
    -
      name: mark
      doc: |
        Writes a record into the channel "messages". If a freeze or the
        channel's level keeps it out, the acknowledgement carries a warning.
      attribute-set: tracechan
      do:
        request:
          attributes: [text]
    -
      name: open
      doc: |
        Gives the socket a reader, in place of any that it had, until the
        socket is closed. The reader follows channels that appear later.
        Fails with ENOENT if the source holds no run, or another than the
        incident that is named.
      attribute-set: tracechan
      do:
        request:
          attributes: [pattern, source, history, incident]
    -
      name: read
      doc: |
        Gives all that the socket's reader has not yet been given, and never
        waits. Joined together and followed by an end chunk, which the kernel
        does not send, the chunks are an image file. Fails with EBADF if the
        socket has no reader. The first read of a reader with history has the
        waits for locks that are open. After ENOMEM, the read can be tried again.
      attribute-set: tracechan
      dump:
        request:
          attributes: [restart, alarm, batch]
        reply:
          attributes: [chunks, more]
    -
      name: recorder-set
      doc: Changes settings of the recorder as a whole.
      attribute-set: tracechan
      do:
        request:
          attributes: [lock-min-wait]
    -
      name: pending-get
      doc: Lists the settings that wait for a channel, a request or a rule in each message.
      attribute-set: tracechan
      dump:
        reply:
          attributes: [pattern, mask-text, level, size, stack-mask-text, echo-level, on-check, enable]
    -
      name: alarm
      doc: |
        Tells a socket whose last read asked for it that a ring is filling up.
        It is a hint: a reader still has to poll for records that come slowly.
      attribute-set: tracechan
      event:
        attributes: []
    -
      name: claim
      doc: |
        Asks that a channel have at least these settings for as long as the
        socket is open. It replaces the socket's earlier claim. The size is
        had only where there is room.
      attribute-set: tracechan
      do:
        request:
          attributes: [name, mask, level, size, lock-min-wait]
    -
      name: incident
      doc: Tells that an incident has been kept or released.
      attribute-set: tracechan
      event:
        attributes: []
      mcgrp: incidents
    -
      name: apply
      doc: |
        Replaces the rules of settings files. A rule holds for the channels
        that match, now and whenever they register. A setting whose rule is
        taken back becomes what it would be without it. A request that is
        refused changes nothing, and has a reply with the cause. So has one
        that adds a trigger of the user's own, with its id.

        Choices go to the end of one list, in which the last match decides. A
        choice removes the earlier ones that it covers: all of them if it is
        the user's own, and otherwise those of its file.
      attribute-set: apply
      do:
        request:
          attributes: [file, rule, check, choice, trigger]
        reply:
          attributes: [blamed, cause, blamed-choice, blamed-trigger, trigger-id]
    -
      name: choice-get
      doc: Lists the choices that are in force, from the oldest on.
      attribute-set: choice
      dump:
        reply:
          attributes: [kind, switch, either, system, name, module, function, file, format,
                       first-line, last-line, filter, stack, optional, origin, waiting]
    -
      name: candidate-get
      doc: |
        Lists the tracepoints and sites that any of the choices matches, as
        they were when the dump began. A text is cut after 1023 bytes.
      attribute-set: candidate
      dump:
        request:
          attributes: [choice]
        reply:
          attributes: [system, name, module, function, file, format, line, chosen, "on", filter,
                       stack, printed, obstacle, silenced, type, channel, groups, level,
                       suppressed]
    -
      name: trigger-get
      doc: Lists the triggers, by rising id.
      attribute-set: trigger
      dump:
        reply:
          attributes: [id, pattern, groups, level, match, where, action, after, origin, fired,
                       missed, resting, waiting, unmet]
    -
      name: trigger-del
      doc: Deletes the trigger with this id, or all without one.
      attribute-set: trigger
      do:
        request:
          attributes: [id]

mcast-groups:
  list:
    -
      name: incidents
