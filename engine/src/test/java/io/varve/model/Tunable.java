package io.varve.model;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Lets the system properties {@code varve.seed} and {@code varve.tries} override a property's own. */
final class Tunable implements AroundPropertyHook {
    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        if (System.getProperty("varve.seed") != null) {
            context.attributes().setSeed(System.getProperty("varve.seed"));
        }
        if (System.getProperty("varve.tries") != null) {
            context.attributes().setTries(Integer.valueOf(System.getProperty("varve.tries")));
        }
        return property.execute();
    }
}
